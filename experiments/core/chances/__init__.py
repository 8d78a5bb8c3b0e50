"""Each side's chance of winning from any position, learned from games of one case."""
