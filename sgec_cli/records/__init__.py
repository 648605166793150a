"""The record that every stage reads and writes, and the driver that moves it."""
