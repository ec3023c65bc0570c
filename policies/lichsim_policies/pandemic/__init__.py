"""The policies of Pandemic and Pandemic Legacy. Both judge a position the same way; the expert looks further."""
