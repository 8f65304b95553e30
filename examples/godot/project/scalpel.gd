## Put it at a tool's tip, under an XRController3D, and connect the trigger to begin and end.
extends Node3D

signal scored(score: float, low: float, high: float)
signal refused(message: String)

## This one was trained on simulated cuts. It shows the workings, and must not grade a trainee.
@export_file("*.surgmodel") var model := "res://cut.surgmodel"

var _stream := SurgStream.new()
var _cutting := false


func _ready() -> void:
	_report(_stream.load(FileAccess.get_file_as_bytes(model)))


func begin() -> void:
	_report(_stream.reset())
	_cutting = true


func end() -> void:
	_cutting = false
	var result := _stream.score()
	if result.has("score"):
		scored.emit(result.score, result.low, result.high)
	else:
		refused.emit(result.message)


# A controller moves once a drawn frame, so that is when it is read.
func _process(_delta: float) -> void:
	if not _cutting:
		return
	var hand := get_parent() as XRNode3D
	var tracked := hand == null or hand.get_has_tracking_data()
	var seconds := Time.get_ticks_usec() / 1e6
	_report(_stream.push(seconds, global_position, global_basis.get_rotation_quaternion(), tracked))


func _report(error: String) -> void:
	if error:
		push_error(error)
