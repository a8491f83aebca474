"""What is kept on the disk: its format, the library, and what ships."""
