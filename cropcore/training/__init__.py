"""Rolling-origin training, from the source files to a bundle. Nothing that uses a bundle imports this."""
