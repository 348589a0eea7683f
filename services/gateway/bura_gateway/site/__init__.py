"""All that the gateway serves to be looked at: the web table, as a site folder dresses it."""
