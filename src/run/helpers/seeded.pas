{ Loaded before every program. The system's Randomize reads the clock, which the judge cannot seed. }
unit seeded;

interface

procedure Randomize;

implementation

procedure Randomize;
var
  seed: Cardinal;
  failed: Word;
begin
  Val(ParamStr(1), seed, failed);
  RandSeed := (RandSeed xor seed) + 1;
end;

end.
