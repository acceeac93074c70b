"""Connections to an MQTT broker, for the public feed and the cluster."""
