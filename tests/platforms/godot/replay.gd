## Scores each file of frames in a folder, and then makes some mistakes.
extends SceneTree


func _init() -> void:
	var model := FileAccess.get_file_as_bytes("res://cut.surgmodel")
	var untyped = SurgStream.new() # so that its calls go by way of Variants
	var errors := [untyped.reset(), untyped.load(PackedByteArray()), untyped.load(model.slice(0, 99))]
	untyped.load(model)
	untyped.push(2, Vector3.ZERO, Quaternion.IDENTITY, true)
	errors.append(untyped.push(1, Vector3.ZERO, Quaternion.IDENTITY, true))

	var stream := SurgStream.new()
	stream.load(model)
	var folder := OS.get_cmdline_user_args()[0]
	var scores := []
	for name in DirAccess.get_files_at(folder):
		scores.append(_replay(stream, FileAccess.open(folder.path_join(name), FileAccess.READ)))
	print(JSON.stringify({"scores": scores, "errors": errors}, "", false, true))
	quit()


func _replay(stream: SurgStream, file: FileAccess) -> Variant:
	stream.reset()
	while file.get_position() < file.get_length():
		var seconds := file.get_double()
		var position := Vector3(file.get_float(), file.get_float(), file.get_float())
		var rotation := Quaternion(file.get_float(), file.get_float(), file.get_float(), file.get_float())
		stream.push(seconds, position, rotation, file.get_32() != 0)
	var result := stream.score()
	return [result.score, result.low, result.high] if result.has("score") else result.reason
