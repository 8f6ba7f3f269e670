# yaml-language-server: $schema=tarea.schema.json
format: 1
game: dardos

# El encabezado de los informes, y la nota máxima.
title: Dardos
max_score: 20

# Quita el # de una regla para fijarla; si no, vale cualquier lectura razonable del enunciado.
# Tras cambiar una: arbitro export tarea.yaml --format handout > enunciado.md
rules:
  # El puntaje inicial.
  # start: 501
  # Si el primero llega a 0, el segundo aún lanza (round) o no (turn).
  # finish: round
  # Quién gana si los dos llegan a 0 en la misma ronda.
  # both_zero: first
  # Al pasarse de 0, el puntaje rebota (bounce) o el turno no cuenta (bust).
  # overshoot: bounce

# El peso de cada criterio. No hace falta que sumen 100.
criteria:
  nicknames: 15  # Apodos
  scoring: 30  # Puntaje
  bounce: 20  # Rebote
  finish: 15  # Final
  bad-throws: 10  # Lanzamientos erróneos
  wording: 10  # Mensajes

# Tus partidas, además de las incorporadas. Las ocultas nunca se muestran al alumno.
fixtures: [fixtures]
hidden_fixtures: [fixtures-ocultas]

# Cuántas partidas se generan además, y con qué semilla. Cámbiala cada curso.
generated: 0
seed: 0

# Lo que puede gastar un programa en cada partida.
limits:
  cpu_seconds: 3.0
  wait_seconds: 12.0
  memory_mb: 512
  output_kb: 512
  file_mb: 16
  processes: 64
  build_seconds: 30.0

# Palabras que usan tus alumnos y que el lector no conoce.
labels:
  # win: []
  # tie: []
  # error: []

# Lenguajes que añadir o cambiar.
languages:
  # perl: {extensions: [pl], run: [perl, "{entry}"]}

# Por id de alumno: el archivo que ejecutar, lo que teclear antes del juego, y tu nota o comentario.
students:
  "12": {score: 17, comment: "Revisado a mano."}
  # "4821": {entry: juego.py, opening: ["1"], score: 7.5, comment: "Revisado a mano."}
