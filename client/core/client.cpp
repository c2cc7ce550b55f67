#include "client/core/client.h"

#include "shared/messages/localized_strings.h"

namespace hearsay::client {

void Client::update(Time now) {
  if (!connection_ && get_state() != State::rejected &&
      (!last_disconnect_ || now >= reconnect_time_)) {
    connection_ = std::make_unique<WorldConnection>(transport_, profile_, settings_);
  }
  if (!connection_) {
    return;
  }

  if (auto disconnect = connection_->update(now, movement_input_callback)) {
    // If this client has never joined, a failure more likely means a wrong address than a server
    // restart.
    lost_connection_count_ += connection_->has_joined() ? 1 : 0;
    const bool is_server_busy =
        disconnect->retry == RetryPolicy::requested_by_server && !connection_->has_joined();
    if (lost_connection_count_ == 0 && !is_server_busy) {
      disconnect->retry = RetryPolicy::never;
    }
    if (connection_->has_joined() || disconnect->retry != RetryPolicy::allowed) {
      last_disconnect_ = std::move(disconnect);
    }
    if (connection_->has_joined()) {
      translations_ = connection_->get_map_entry().translations;
      settings_.credentials.account_code.clear();
    }
    connection_.reset();
    reconnect_time_ = now + (is_server_busy ? server_busy_retry_delay : reconnect_delay);
  }
  transport_.flush();
}

Client::State Client::get_state() const {
  if (connection_ && connection_->has_joined()) {
    return connection_->is_playing() ? State::playing : State::downloading;
  }
  if (last_disconnect_) {
    return last_disconnect_->retry == RetryPolicy::never ? State::rejected : State::reconnecting;
  }
  return State::connecting;
}

std::string Client::get_status_text() const {
  std::string reason =
      last_disconnect_ ? translate_text(translations_, last_disconnect_->reason) : "";
  switch (get_state()) {
    case State::connecting:
      return translate(format_phrase(phrase::connecting, {mark_untranslatable(settings_.address)}));
    case State::downloading:
      return connection_->translate(phrase::loading);
    case State::reconnecting:
      return reason + ' ' + translate_text(translations_, phrase::reconnecting);
    case State::rejected:
      return reason;
    case State::playing:
      break;
  }
  return {};
}

}  // namespace hearsay::client
