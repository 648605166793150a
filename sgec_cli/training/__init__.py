"""Training and adaptation. Nothing at run time imports this."""
