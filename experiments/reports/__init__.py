"""`report`: a result as one web page."""
