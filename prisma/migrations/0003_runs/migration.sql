CREATE TRIGGER finished_is_final BEFORE UPDATE ON "VerificationRun" FOR EACH ROW
  WHEN (OLD."status" = 'finished')
  EXECUTE FUNCTION refuse_change('A finished run cannot be changed');

CREATE TRIGGER content_is_fixed BEFORE UPDATE ON "VerifierContract"
  EXECUTE FUNCTION refuse_change('A contract cannot be changed');

CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON "VerificationRun"
  EXECUTE FUNCTION refuse_change('Runs cannot be deleted');
