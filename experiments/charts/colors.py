"""The colors that the charts share with the replay page."""

# From Okabe and Ito's palette, which color-blind readers can tell apart.
SIDE_COLORS = ("#c44e00", "#0065a3", "#00805d", "#a8578a")

TERRAIN_COLORS = {
    "clear": "#e9edd3",
    "beach": "#f4e3ad",
    "town": "#c9a9a0",
    "forest": "#7fb07a",
    "swamp": "#a9cdc0",
    "rubble": "#b5b0a8",
    "water": "#8fbfe6",
    "crater": "#6f655c",
    "damaged-town": "#9c8079",
    "damaged-forest": "#8a8f62",
}
