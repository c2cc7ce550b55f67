#include "client/sdl/ui/nameplates.h"

#include <sstream>

#include "client/core/facing_controller.h"
#include "shared/core/limits.h"

namespace hearsay::sdl {

namespace {

// Returns the quest marker status of `npc`, if any. Returns `std::nullopt` while a banner or a
// panel covers the prompt, because the server updates markers together with the prompt and they may
// then be stale.
std::optional<QuestStatus> find_quest_marker(const MapEntity& npc, const client::View& view) {
  const auto marker_it = std::ranges::find(view.quest_markers.markers, npc.name, &QuestMarker::npc);
  return marker_it == view.quest_markers.markers.end() || view.banner || view.panel
             ? std::nullopt
             : std::optional{marker_it->status};
}

}  // namespace

void NameplateRenderer::handle_cue(const std::string& cue, Time now) {
  std::istringstream stream{cue};
  std::string kind;
  std::underlying_type_t<BodyId> body = 0;
  std::string text;
  if (stream >> kind >> body >> std::ws && kind == "overhead" && std::getline(stream, text)) {
    std::erase_if(overhead_texts_,
                  [&](const auto& entry) { return entry.second.expiry_time <= now; });

    // The gossip indicator ("…") does not replace existing overhead text.
    if (text != "…" || !overhead_texts_.contains(BodyId{body})) {
      overhead_texts_[BodyId{body}] = {text, now + 2s + (50ms * std::ssize(text))};
    }
  }
}

void NameplateRenderer::draw(client::WorldConnection& connection,
                             std::span<const client::RenderBody> render_bodies,
                             const client::Viewport& viewport, Time now) {
  for (const client::RenderBody& render_body : render_bodies.first(render_bodies.size() - 1)) {
    if (intersects(viewport.get_visible_area(),
                   make_centred_box(render_body.pose.position, 2 * metre))) {
      draw_nameplate(render_body, connection, viewport, now);
    }
  }
}

void NameplateRenderer::draw_nameplate(const client::RenderBody& render_body,
                                       client::WorldConnection& connection,
                                       const client::Viewport& viewport, Time now) {
  const Palette& palette = widgets_.palette;
  const MapEntity* npc = render_body.map_entity;
  const Millimetres carried_height =
      client::find_carried_entity(connection.get_view(), render_body.body) != nullptr
          ? 3 * metre / 4
          : 0;
  Point anchor =
      viewport.to_screen(render_body.pose.position -
                         Point{0, npc != nullptr ? npc->properties.get_number("plate_height")
                                                 : body_height + carried_height});
  const auto draw_next_label = [&](const Label& label, Colour text_colour,
                                   Colour background_colour) {
    const SDL_Point size = widgets_.measure_chip(label);
    anchor.y -= size.y + 2;
    widgets_.draw_chip(label, {anchor.x - (size.x / 2), anchor.y}, text_colour, background_colour);
  };

  if (const auto& prompt = connection.get_view().prompt;
      npc != nullptr && prompt && prompt->target == npc->name) {
    widgets_.canvas.draw_arrow(
        {anchor.x, anchor.y + connection.get_map().theme.transitions.get_bob_offset(now)}, 7,
        palette.gold);
    anchor.y -= 9;
  }
  if (render_body.percent_hurt > 0 && render_body.percent_hurt < 100) {
    anchor.y -= 10;
    widgets_.draw_gauge({anchor.x - 22, anchor.y, 44, 8}, 1 - (render_body.percent_hurt / 100.0),
                        palette.accent);
  }

  const bool shows_npc_name = npc != nullptr && should_show_nameplate(connection, render_body);
  if (npc == nullptr && !render_body.is_companion) {
    draw_next_label({std::string{render_body.player}, 13}, palette.paper, palette.shade);
  } else if (shows_npc_name && !npc->display_name.empty()) {
    draw_next_label({connection.translate(npc->display_name), 15, true}, palette.gold,
                    palette.shade);
  }

  if (const auto status =
          shows_npc_name ? find_quest_marker(*npc, connection.get_view()) : std::nullopt) {
    draw_next_label({status == QuestStatus::available ? "!" : "?", 18, true}, palette.ink,
                    status == QuestStatus::active ? palette.paper : palette.gold);
  }

  if (const auto overhead_it = overhead_texts_.find(render_body.body);
      overhead_it != overhead_texts_.end() && now < overhead_it->second.expiry_time) {
    draw_next_label({overhead_it->second.text, 14, false, 260}, palette.ink, palette.paper);
  } else if (render_body.pose.movement.is_talking &&
             (npc == nullptr || npc != connection.get_entity_index().get_conversation_partner())) {
    draw_next_label({"•••", 11, true}, palette.ink, palette.paper);
  }
}

// The prompt is drawn on the side of the player that faces away from the prompt's target.
void NameplateRenderer::draw_prompt(client::WorldConnection& connection, Point player_position,
                                    const client::Viewport& viewport) {
  if (!connection.get_view().prompt) {
    return;
  }

  const Prompt& prompt = *connection.get_view().prompt;
  const bool is_on_the_left =
      connection.get_body_sampler().find_position(prompt.target).value_or(player_position).x >
      player_position.x;
  Point anchor = viewport.to_screen(player_position + Point{is_on_the_left ? -600 : 600, -700});
  for (std::size_t index = 0; index < std::min(prompt.verbs.size(), max_verbs); ++index) {
    const Hint hint{index == 0 ? Control::a : Control::x,
                    connection.translate(prompt.verbs[index])};
    const SDL_Point size = widgets_.measure_hint(hint);
    widgets_.draw_hint(hint, {std::max(std::min(anchor.x - (is_on_the_left ? size.x : 0),
                                                widgets_.canvas.get_logical_size().x - size.x),
                                       0),
                              anchor.y});
    anchor.y += size.y + 4;
  }
}

}  // namespace hearsay::sdl
