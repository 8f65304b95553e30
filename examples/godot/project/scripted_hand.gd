## Stands in for a controller: it cuts 10 cm, shows the score, and starts again. With `-- --once` it quits.
extends Node3D

const SECONDS := 3.0

@onready var _scalpel := $Scalpel
var _began := 0


func _ready() -> void:
	_scalpel.scored.connect(func(score, low, high): _show("%.1f (%.1f to %.1f)" % [score, low, high]))
	_scalpel.refused.connect(func(message): _show("No score. " + message))
	_begin()


func _process(_delta: float) -> void:
	if _elapsed() > SECONDS:
		_scalpel.end()
		_begin()
	var seconds := _elapsed()
	var along := smoothstep(0.2, SECONDS - 0.2, seconds)
	var tremor := 0.0002 * Vector3(0, sin(55 * seconds), sin(61 * seconds))
	position = Vector3(0.1 * along, 1 - 0.003 * sin(PI * along), -0.4) + tremor
	rotation.z = 0.7 + 0.05 * along + 0.003 * sin(31 * seconds)


func _begin() -> void:
	_began = Time.get_ticks_usec()
	_scalpel.begin()


func _elapsed() -> float:
	return (Time.get_ticks_usec() - _began) / 1e6


func _show(verdict: String) -> void:
	$Verdict.text = verdict
	print(verdict)
	if "--once" in OS.get_cmdline_user_args():
		get_tree().quit()
