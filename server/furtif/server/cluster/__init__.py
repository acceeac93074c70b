"""Several nodes as one server, on PostgreSQL and an MQTT broker. docs/cluster.md explains it."""
