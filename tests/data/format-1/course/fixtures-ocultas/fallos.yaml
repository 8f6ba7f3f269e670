game: dardos
name: bounce-per-dart
players: [Ana, Eva]
throws: [3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 3 20, "NULL", "NULL", "NULL", "NULL", 3 20, 1 10, "NULL", "NULL", "NULL", "NULL"]
---
game: dardos
name: negative-kept
players: [Ana, Eva]
throws: [3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 3 20, "NULL", "NULL", "NULL", "NULL", 3 20, "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", 1 4, "NULL", "NULL", "NULL", "NULL"]
---
game: dardos
name: win-mid-turn-2
players: [Olga, Hugo]
throws: [3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 3 20, 3 20, "NULL", "NULL", "NULL", 3 20, 2 20, 1 1, "NULL", "NULL", "NULL", 2 20, "NULL", 1 3, "NULL", "NULL", "NULL"]
---
game: dardos
name: bulls-swapped
players: [Cristobal, Valentin]
throws: ["NULL", "NULL", "NULL", SINGLE BULL, "NULL", "NULL"]
---
game: dardos
name: clash-case-sensitive
players: [marcela, Marta]
throws: []
---
game: dardos
name: no-range-check
players: [Olga, Hugo]
throws: [4 20]
expect: {outcome: aborted}
---
game: dardos
name: no-range-check-2
players: [Olga, Hugo]
throws: ["NULL", "NULL", "NULL", "NULL", 1 21]
expect: {outcome: aborted}
