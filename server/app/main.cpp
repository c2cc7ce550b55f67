#include "server/app/run.h"

int main(int argc, char** argv) {
  return hearsay::app::run_command_line(argc, argv);
}
