"""The optional rules, which act at hooks and are compiled only for the scenarios that use them."""
