/** A call that the library could not carry out. `reason` is a name such as "model_damaged". */
export class SurgError extends Error {
  override name = "SurgError";

  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

/** The call was right, but the motion cannot fairly be scored. Show the message to the trainee. */
export class Refused extends SurgError {
  override name = "Refused";
}
