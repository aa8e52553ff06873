#define AT(row, column) ((row) * TILE + (column))
