"""The names in a result folder."""

MANIFEST, GAMES, TABLES = "manifest.json", "games.parquet", "tables"
CHART, STUDY_CHART = ("levels.png", "levels.svg"), ("chart.png", "chart.svg")
INPUTS, REPLAYS = "inputs", "replays"
SPARE_GAMES = "spare-games"  # a batch's, beyond the number that was last asked for
REPORT = "report.html"
