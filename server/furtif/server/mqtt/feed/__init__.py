"""The public rooms, published to an MQTT broker. docs/feed.md describes the topics."""
