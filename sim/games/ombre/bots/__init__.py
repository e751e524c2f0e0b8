"""The strategies. They read a campaign, and choose."""
