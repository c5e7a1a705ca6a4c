"""What officials take away: track records, outlooks, insurance and bulletins."""
