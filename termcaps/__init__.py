"""The bundled terminal descriptions, one TOML file each."""
