CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "OperatorAction"
  EXECUTE FUNCTION refuse_change('The operator log can only be added to');

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "OperatorActionEnding"
  EXECUTE FUNCTION refuse_change('The operator log can only be added to');
