"""One room's logic. It takes requests and the time, and gives records to store and messages to send."""
