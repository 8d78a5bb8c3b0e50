"""`rescore`: saved games, judged by new victory levels."""
