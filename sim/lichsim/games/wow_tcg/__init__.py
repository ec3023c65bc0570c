"""World of Warcraft Trading Card Game: Heroes of Azeroth."""
