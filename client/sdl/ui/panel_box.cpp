#include "client/sdl/ui/panel_box.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "shared/messages/panel_kinds.h"

namespace hearsay::sdl {
namespace {

constexpr ItemCount max_count_per_action = 999;  // The largest selectable quantity.

// How long `Control::a` is ignored after a shop opens. A shop opens at the end of a conversation,
// so a player who is skipping the dialogue could otherwise buy by accident.
constexpr Time purchase_guard_delay = 600ms;

// Returns the display label of `row`. In a shop the label includes the verb, because each item is
// listed once to buy and once to sell.
std::string format_row_label(const PanelRow& row, const Panel& panel,
                             const client::WorldConnection& connection) {
  const bool is_shop_item = get_panel_traits(panel.kind).has_prices;
  std::string label = row.label;
  if (!row.verbs.empty() && (row.label.empty() || is_shop_item)) {
    label = fmt::format("{}  {}", connection.translate(row.verbs.front()), row.label);
  }
  if (row.count != 0) {
    label += is_shop_item ? fmt::format("  ({})", row.count) : fmt::format("  × {}", row.count);
  }
  return label;
}

}  // namespace

void PanelBox::handle_command(Command command, client::WorldConnection& connection, Time now) {
  const bool is_too_early = get_panel_traits(connection.get_view().panel.value().kind).has_prices &&
                            command.control == Control::a && !command.row_index &&
                            now < ignore_confirm_until_.value_or(Time::max());
  if (ignore_confirm_until_) {
    ignore_confirm_until_ = is_too_early ? now + purchase_guard_delay : Time{};
  }
  if (is_too_early) {
    return;
  }
  // Only direction controls are handled while a request is pending, because the server would reject
  // a second press sent before the first response.
  if (!connection.get_request_sender().has_pending_requests() ||
      command.control <= Control::right) {
    list_box_.handle_command(command, build_list(connection));
  }
}

void PanelBox::draw(client::WorldConnection& connection, Time now) {
  const std::optional<Panel>& panel = connection.get_view().panel;
  const bool shows_shop =
      is_open(connection.get_view()) && get_panel_traits(panel->kind).has_prices;
  ignore_confirm_until_ =
      shows_shop ? std::optional{ignore_confirm_until_.value_or(now + purchase_guard_delay)}
                 : std::nullopt;

  if (is_open(connection.get_view())) {
    list_box_.draw(build_list(connection));
  } else if (!panel) {
    list_box_.close();
    count_row_id_.clear();
  }
}

List PanelBox::build_list(client::WorldConnection& connection) {
  const Panel& panel = connection.get_view().panel.value();
  const PanelTraits& traits = get_panel_traits(panel.kind);
  List list{.id = panel.kind,
            .title = panel.title,
            .text = panel.text,
            .back_action = {connection.translate(phrase::close),
                            [&connection] { connection.get_request_sender().end_conversation(); }}};

  if (const auto coins = connection.get_view().items.find("coins");
      coins != connection.get_view().items.end() && traits.has_prices) {
    list.note = fmt::format("{}  × {}", coins->second.display_name, coins->second.count);
  }

  const MapEntity* host_entity = traits.is_conversation_step
                                     ? connection.get_entity_index().get_conversation_partner()
                                     : connection.get_entity_index().find_map_entity(panel.host);
  if (panel.portrait) {
    list.draw_portrait = [&](SDL_Rect area) {
      widgets_.texture_cache.draw(*panel.portrait, {to_box(area)});
    };
  } else if (host_entity != nullptr && host_entity->body) {
    list.draw_portrait = [this, host_entity](SDL_Rect area) {
      widgets_.body_renderer.draw_portrait(
          client::RenderBody{.map_entity = host_entity}.get_appearance_name(), false, area);
    };
  }

  for (const PanelRow& row : panel.rows) {
    list.rows.push_back(build_row(row, connection));
  }
  if (list.rows.empty() && list.text.empty()) {
    list.text = connection.translate(phrase::empty_list);
  }
  return list;
}

ListRow PanelBox::build_row(const PanelRow& row, client::WorldConnection& connection) {
  const Panel& panel = connection.get_view().panel.value();
  const bool lists_items = get_panel_traits(panel.kind).lists_items;
  const std::string id = fmt::format("{} {}", row.id, fmt::join(row.verbs, " "));
  ListRow list_row{
      .id = id,
      .label = format_row_label(row, panel, connection),
      .note = row.detail,
      .icon = lists_items ? widgets_.texture_cache.find_theme_image("icons", row.id) : std::nullopt,
      .is_bold = row.label.empty(),
      .is_indented = row.id.empty() && row.verbs.empty()};

  const ItemCount count = count_row_id_ == id ? count_ : 1;
  const auto make_action = [&](std::size_t verb_index) -> ListAction {
    if (verb_index >= row.verbs.size() || row.verbs[verb_index].empty()) {
      return {};
    }
    return {
        connection.translate(row.verbs[verb_index]), [this, &connection, &row, verb_index, count] {
          count_row_id_.clear();
          connection.get_request_sender().send_panel_action(row.verbs[verb_index], row.id, count);
        }};
  };
  list_row.primary_action = make_action(0);
  list_row.secondary_action = make_action(1);

  if (lists_items && !row.id.empty() && !row.verbs.empty()) {
    list_row.amount_text = fmt::format("× {}", count);
    list_row.on_adjust = [this, id, count](int delta) {
      count_row_id_ = id;
      count_ = std::clamp(count + delta, 1, max_count_per_action);
    };
  }
  return list_row;
}

}  // namespace hearsay::sdl
