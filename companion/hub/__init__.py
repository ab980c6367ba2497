"""A tournament: the director's hub, and each table's link to it over MQTT. docs/topics.md describes the messages."""
