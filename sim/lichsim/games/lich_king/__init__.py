"""World of Warcraft: Wrath of the Lich King."""
