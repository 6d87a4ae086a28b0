"""Games that a person plays against bots. They count in no standings."""
