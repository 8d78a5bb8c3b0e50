"""The colors that the charts share with the replay page."""

# From Okabe and Ito's palette, which color-blind readers can tell apart.
SIDE_COLORS = ("#c44e00", "#0065a3", "#00805d", "#a8578a")
