static=(--disable-shared)
