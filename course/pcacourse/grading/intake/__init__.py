"""From a download to who handed in what."""
