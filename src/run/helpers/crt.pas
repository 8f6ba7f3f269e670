{ In place of the real unit, which takes over the terminal and waits in real time. }
unit crt;

interface

const
  Black = 0; Blue = 1; Green = 2; Cyan = 3; Red = 4; Magenta = 5; Brown = 6; LightGray = 7; DarkGray = 8;
  LightBlue = 9; LightGreen = 10; LightCyan = 11; LightRed = 12; LightMagenta = 13; Yellow = 14; White = 15;
  Blink = 128;

var
  TextAttr: Byte;

procedure ClrScr;
procedure ClrEol;
procedure GotoXY(x, y: LongInt);
function WhereX: Byte;
function WhereY: Byte;
function ReadKey: Char;
function KeyPressed: Boolean;
procedure Delay(milliseconds: LongInt);
procedure TextColor(colour: LongInt);
procedure TextBackground(colour: LongInt);
procedure Window(left, top, right, bottom: LongInt);
procedure Sound(hertz: LongInt);
procedure NoSound;
procedure CursorOn;
procedure CursorOff;
procedure HighVideo;
procedure LowVideo;
procedure NormVideo;

implementation

uses BaseUnix, TermIO;

procedure ClrScr; begin Write(#27'[H'#27'[2J') end;
procedure ClrEol; begin Write(#27'[K') end;
procedure GotoXY(x, y: LongInt); begin Write(#27'[', y, ';', x, 'H') end;
function WhereX: Byte; begin WhereX := 1 end;
function WhereY: Byte; begin WhereY := 1 end;

function ReadKey: Char;
var
  before, raw: TermIOS;
  key: Char;
begin
  Flush(Output);
  TCGetAttr(0, before);
  raw := before;
  raw.c_lflag := raw.c_lflag and not (ICANON or ECHO);
  TCSetAttr(0, TCSANOW, raw);
  if FpRead(0, key, 1) < 1 then Halt;
  TCSetAttr(0, TCSANOW, before);
  if key = #10 then ReadKey := #13 else ReadKey := key;
end;

{ Programs use it to hold the screen, and such a pause is not waited for. }
function KeyPressed: Boolean; begin KeyPressed := True end;

procedure Delay(milliseconds: LongInt); begin end;
procedure TextColor(colour: LongInt); begin end;
procedure TextBackground(colour: LongInt); begin end;
procedure Window(left, top, right, bottom: LongInt); begin end;
procedure Sound(hertz: LongInt); begin end;
procedure NoSound; begin end;
procedure CursorOn; begin end;
procedure CursorOff; begin end;
procedure HighVideo; begin end;
procedure LowVideo; begin end;
procedure NormVideo; begin end;

end.
