"""From records and weather to what the models see, and the scenarios that edit it."""
