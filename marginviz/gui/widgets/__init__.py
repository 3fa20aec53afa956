"""Controls, layouts, dialogs and themes that know nothing of scenes."""
