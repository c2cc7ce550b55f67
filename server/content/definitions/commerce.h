#pragma once

#include "server/content/files/asset_loader.h"
#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// The maximum number of entries in one list of a shop or trade table. A longer list is a load
// error.
inline constexpr std::size_t max_commerce_list_size = 200;

// Reads the [item.NAME], [shop.NAME] and [trade.NAME] tables of `root` into `content`.
void read_commerce(TableReader& root, Content& content, AssetLoader& assets);

// Adds a warning to `diagnostics` for each cycle of buying, bartering and selling that yields a
// profit and can be repeated without limit.
void lint_money_loops(const Content& content, Diagnostics& diagnostics);

}  // namespace hearsay::content
