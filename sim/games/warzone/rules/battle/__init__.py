"""A whole Warzone battle. The scenario is data, and nothing here names one."""
