#pragma once

// GLib cannot be built without gettext. Players never see its messages, so these macros return
// them untranslated.

#define LC_MESSAGES 1729  // As in GNU gettext. Windows has no such category.

#define gettext(text) ((char*)(text))
#define dgettext(domain, text) gettext(text)
#define dcgettext(domain, text, category) gettext(text)
#define ngettext(singular, plural, count) gettext((count) == 1 ? (singular) : (plural))
#define dngettext(domain, singular, plural, count) ngettext(singular, plural, count)
#define textdomain(domain) gettext("messages")
#define bindtextdomain(domain, directory) ((void)(directory))
#define bind_textdomain_codeset(domain, codeset) gettext(codeset)
