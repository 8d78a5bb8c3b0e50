"""Results on disk: folders, Parquet, CSV, pictures and web pages."""
