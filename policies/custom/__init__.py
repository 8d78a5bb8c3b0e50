"""Players that users write: a few plain functions over a bundled player, and their toolkit."""

# The names that a user's functions can import from `policies`, by the module that defines them.
TOOLKIT = {
    "policies.custom.dispatch": ["INHERIT"],
    "policies.custom.orders": ["movers", "odds", "order_attack", "order_move", "reachable"],
    "policies.custom.queries": [
        "chance",
        "counters",
        "distance",
        "enemies",
        "enemy_distance",
        "goal_distance",
        "hex_at",
    ],
    "simcore.ogre.state.codes": ["Category", "Step", "Weapon"],
    "simcore.constants.limits": ["NOBODY", "NOWHERE"],
}
