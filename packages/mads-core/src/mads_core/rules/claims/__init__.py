"""What a text claims, and whether the advertiser's facts bear it out. This is a net, not a proof."""
