"""One room's logic. It takes requests and the time, and gives records to store and mail to send."""
