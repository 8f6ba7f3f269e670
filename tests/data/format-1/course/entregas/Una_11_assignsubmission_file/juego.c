/* A correct darts program, which tests edit to give it mistakes. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[200];

static void ask(void) {
    if (!fgets(line, sizeof line, stdin)) exit(0);
    line[strcspn(line, "\n")] = 0;
}

static int dart(void) {
    int times, sector;
    char rest;
    ask();
    if (!strcmp(line, "NULL")) return 0;
    if (!strcmp(line, "SINGLE BULL")) return 25;
    if (!strcmp(line, "DOUBLE BULL")) return 50;
    if (sscanf(line, "%d %d %c", &times, &sector, &rest) == 2)
        if (times >= 1 && times <= 3 && sector >= 1 && sector <= 20) return times * sector;
    printf("Error en el formato del lanzamiento: %s\n", line);
    exit(0);
}

int main(void) {
    char name[2][100], nick[2][5] = {"", ""};
    int score[2] = {501, 501};
    printf("Ingrese los nombres de los jugadores: ");
    ask();
    sscanf(line, "%99s %99s", name[0], name[1]);
    for (int p = 0; p < 2; p++)
        for (int i = 0; i < 3 && name[p][i]; i++) nick[p][i] = toupper(name[p][i]);
    if (!strcmp(nick[0], nick[1])) strcat(nick[1], "2");
    for (;;) {
        printf("%s %d\n%s %d\n", nick[0], score[0], nick[1], score[1]);
        if (!score[0] || !score[1]) break;
        puts("");
        for (int p = 0; p < 2; p++) {
            for (int i = 0; i < 3; i++) score[p] = score[p] - dart();
            score[p] = abs(score[p]);
        }
        puts("");
    }
    printf("Gana %s! Felicitaciones.\n", name[score[0] != 0]);
}
