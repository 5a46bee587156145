package dev.mullion.expr;

import dev.mullion.job.Spelling;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.TextMark;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.TrimFunction.TrimSpecification;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's tree into an {@link Expression}. */
final class Compiler {
  private static final Expression NULL = Expression.literal("NULL", Type.ANY, null);

  /** Operators that bind equally tightly in the parser, and so form one chain. */
  private static final List<Set<String>> LEVELS =
      List.of(Set.of("OR"), Set.of("AND"), Set.of("+", "-", "||"), Set.of("*", "/", "%"));

  /** What other dialects call our functions. */
  private static final Map<String, String> OTHER_NAMES =
      Map.ofEntries(
          Map.entry("ceiling", "ceil"),
          Map.entry("ifnull", "coalesce"),
          Map.entry("nvl", "coalesce"),
          Map.entry("pow", "power"),
          Map.entry("strftime", "date_format"),
          Map.entry("strptime", "to_timestamp"),
          Map.entry("regexp_matches", "regexp_like"),
          Map.entry("len", "length"),
          Map.entry("substr", "substring"),
          Map.entry("string_split", "split"),
          Map.entry("average", "avg"),
          Map.entry("mean", "avg"),
          Map.entry("stddev_samp", "stddev"),
          Map.entry("array_agg", "collect"),
          Map.entry("arg_max", "max_by"),
          Map.entry("arg_min", "min_by"),
          Map.entry("prev", "lag"),
          Map.entry("percentile_disc", "percentile"),
          Map.entry("quantile", "percentile"));

  private final Syntax syntax;
  private final ZoneId zone;
  private final FieldTypes fields;
  private final Comparisons comparisons;

  /** Null where the expression is over one row, as an aggregate's arguments are. */
  private @Nullable Aggregates aggregates;

  private int depth;

  private Compiler(String text, ZoneId zone, FieldTypes fields, @Nullable Aggregates aggregates) {
    this.syntax = new Syntax(text);
    this.zone = zone;
    this.fields = fields;
    this.comparisons = new Comparisons(zone);
    this.aggregates = aggregates;
  }

  static Expression compile(
      String text, ZoneId zone, FieldTypes fields, @Nullable Aggregates aggregates) {
    var compiler = new Compiler(text, zone, fields, aggregates);
    return compiler.compile(compiler.syntax.parse());
  }

  /** Takes any node of JSqlParser's, whose common type has the same name as ours. */
  private Expression compile(@Nullable Object tree) {
    if (tree instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return compile(list.get(0)).inParentheses();
    } else if (depth > Values.MAX_NESTING) {
      throw Syntax.tooDeep();
    }
    depth++;
    Expression compiled = value(tree);
    depth--;
    return compiled;
  }

  private List<Expression> compileAll(List<?> trees) {
    List<Expression> compiled = new ArrayList<>();
    for (Object tree : trees) {
      compiled.add(compile(tree));
    }
    return compiled;
  }

  private Expression value(@Nullable Object tree) {
    if (tree instanceof Column column) {
      return column(column);
    } else if (tree instanceof LongValue number) {
      return number(syntax.token(number.getStringValue()).text());
    } else if (tree instanceof StringValue string) {
      return quoted(syntax.token(string.getValue()));
    } else if (tree instanceof BooleanValue truth) {
      return Expression.literal(
          truth.getValue() ? "TRUE" : "FALSE", Type.BOOLEAN, truth.getValue());
    } else if (tree instanceof NullValue) {
      return NULL;
    } else if (tree instanceof SignedExpression signed) {
      return Arithmetic.signed(signed.getSign(), compile(signed.getExpression()));
    } else if (tree instanceof ArrayExpression item) {
      Expression whole = compile(item.getObjExpression());
      Token member = tokenOf(item.getIndexExpression(), Token.Type.MEMBER);
      return member != null
          ? Functions.member(whole, member)
          : Functions.item(whole, compile(item.getIndexExpression()), zone);
    } else if (tree instanceof CaseExpression choice) {
      return choice(choice);
    } else if (tree instanceof TrimFunction trim) {
      return trim(trim);
    } else if (tree instanceof Function call) {
      List<?> arguments = Objects.requireNonNullElse(call.getParameters(), List.of());
      return call(call.getName(), call.isDistinct(), arguments, null);
    } else if (tree instanceof AnalyticExpression call) {
      List<?> arguments =
          Stream.of(call.getExpression(), call.getOffset(), call.getDefaultValue())
              .filter(Objects::nonNull)
              .toList();
      return call(call.getName(), call.isDistinct(), arguments, call.getFilterExpression());
    }
    return operator(tree);
  }

  /** The token that the parser was shown as a string, if {@code tree} is one of that type. */
  private @Nullable Token tokenOf(@Nullable Object tree, Token.Type type) {
    Token token = tree instanceof StringValue string ? syntax.token(string.getValue()) : null;
    return token != null && token.type() == type ? token : null;
  }

  private Expression quoted(Token token) {
    return switch (token.type()) {
      case STRING -> Expression.literal(token.text(), Type.TEXT, token.unquoted());
      case TIMESTAMP -> TimeFunctions.literal(token.text(), zone);
      case INTERVAL -> throw new ExpressionException(Interval.USE);
      default -> throw new ExpressionException("unexpected " + token.text() + "; " + Casts.USAGE);
    };
  }

  /** An operand of a chain. Only one of {@code +} and {@code -} may be an interval. */
  private Expression term(Object tree, Set<String> level) {
    Token interval = level.contains("+") ? tokenOf(tree, Token.Type.INTERVAL) : null;
    return interval != null ? Interval.literal(interval.text()) : compile(tree);
  }

  private Expression operator(@Nullable Object tree) {
    if (tree instanceof NotExpression not) {
      return Logic.not(compile(not.getExpression()));
    } else if (tree instanceof IsNullExpression is) {
      return Logic.isNull(compile(is.getLeftExpression()), is.isNot());
    } else if (tree instanceof IsBooleanExpression is) {
      return Logic.is(compile(is.getLeftExpression()), is.isNot(), is.isTrue());
    } else if (tree instanceof IsDistinctExpression is) {
      return comparisons.isDistinct(
          compile(is.getLeftExpression()), is.isNot(), compile(is.getRightExpression()));
    } else if (tree instanceof Between range) {
      return comparisons.between(
          compile(range.getLeftExpression()),
          range.isNot(),
          compile(range.getBetweenExpressionStart()),
          compile(range.getBetweenExpressionEnd()));
    } else if (tree instanceof InExpression in
        && in.getRightExpression() instanceof ParenthesedExpressionList<?> choices) {
      return comparisons.in(compile(in.getLeftExpression()), in.isNot(), compileAll(choices));
    } else if (tree instanceof LikeExpression like) {
      return Patterns.like(
          compile(like.getLeftExpression()),
          like.isNot(),
          like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE,
          compile(like.getRightExpression()),
          like.getEscape() == null ? null : compile(like.getEscape()),
          zone);
    } else if (tree instanceof ComparisonOperator comparison) {
      return comparisons.operator(
          compile(comparison.getLeftExpression()),
          comparison.getStringExpression(),
          compile(comparison.getRightExpression()));
    } else if (tree instanceof BinaryExpression binary) {
      for (Set<String> level : LEVELS) {
        if (level.contains(binary.getStringExpression())) {
          return chain(binary, level);
        }
      }
    }
    throw new ExpressionException(
        tree instanceof AllColumns
            ? "* stands alone only in count(*)"
            : "a single value is needed; a list in parentheses belongs only after IN");
  }

  /** Compiles {@code a + b - c + ...} without recursion, so a long chain is not a deep one. */
  private Expression chain(BinaryExpression last, Set<String> level) {
    Deque<BinaryExpression> links = new ArrayDeque<>();
    Object first = last;
    while (first instanceof BinaryExpression link && level.contains(link.getStringExpression())) {
      links.push(link);
      first = link.getLeftExpression();
    }
    List<Expression> operands = new ArrayList<>(List.of(term(first, level)));
    for (BinaryExpression link : links) {
      operands.add(term(link.getRightExpression(), level));
    }
    if (level.contains("OR")) {
      return Logic.or(operands);
    } else if (level.contains("AND")) {
      return Logic.and(operands);
    }

    // The parser binds || as tightly as +. As in PostgreSQL, 'n' || 1 + 2 should be 'n3'.
    List<Expression> parts = new ArrayList<>();
    List<Arithmetic> operators = new ArrayList<>();
    int start = 0;
    for (BinaryExpression link : links) {
      if (link.getStringExpression().equals("||")) {
        int end = start + operators.size() + 1;
        parts.add(Arithmetic.chain(operands.subList(start, end), operators, zone));
        operators.clear();
        start = end;
      } else {
        operators.add(Arithmetic.withSymbol(link.getStringExpression()));
      }
    }
    parts.add(Arithmetic.chain(operands.subList(start, operands.size()), operators, zone));
    return TextFunctions.concatenation(parts, zone);
  }

  private Expression column(Column column) {
    Token token = syntax.token(column.getColumnName());
    if (aggregates != null && !aggregates.allowsFields()) {
      throw new ExpressionException(
          "%1$s is outside any aggregate; write sum(%1$s), last(%1$s) or the like. To build on a computed field, use set in the next step"
              .formatted(token.text()));
    }
    Expression field =
        Expression.field(token.text(), token.unquoted(), fields.typeOf(token.unquoted()));

    // The parser makes an index right after a name part of the name.
    if (column.getArrayConstructor() == null) {
      return field;
    }
    List<?> indexes = column.getArrayConstructor().getExpressions();
    return Functions.item(field, compile(indexes.size() == 1 ? indexes.get(0) : indexes), zone);
  }

  private static Expression number(String text) {
    try {
      Type type = text.chars().allMatch(Character::isDigit) ? Type.INTEGER : Type.DECIMAL;
      return Expression.literal(text, type, Decimals.parse(text, TextMark.POINT, text));
    } catch (BadValueException e) {
      throw new ExpressionException(e.problem());
    }
  }

  private Expression choice(CaseExpression choice) {
    Expression subject =
        choice.getSwitchExpression() == null ? null : compile(choice.getSwitchExpression());
    List<Logic.Branch> branches = new ArrayList<>();
    for (var when : choice.getWhenClauses()) {
      branches.add(
          new Logic.Branch(compile(when.getWhenExpression()), compile(when.getThenExpression())));
    }
    Expression otherwise =
        choice.getElseExpression() == null ? NULL : compile(choice.getElseExpression());
    return Logic.choice(subject, branches, otherwise, comparisons);
  }

  private Expression trim(TrimFunction trim) {
    // The text comes last in trim('x' FROM text), and first in trim(text, 'x').
    Stream<Object> written =
        trim.isUsingFromKeyword()
            ? Stream.of(trim.getFromExpression(), trim.getExpression())
            : Stream.of(trim.getExpression(), trim.getFromExpression());
    TrimSpecification side = trim.getTrimSpecification();
    String name =
        side == TrimSpecification.LEADING
            ? "ltrim"
            : side == TrimSpecification.TRAILING ? "rtrim" : "trim";
    return Functions.call(name, compileAll(written.filter(Objects::nonNull).toList()), zone);
  }

  private Expression call(
      String placeholder, boolean distinct, List<?> arguments, @Nullable Object filter) {
    String name = syntax.token(placeholder).text().toLowerCase(Locale.ROOT);
    boolean casts = name.equals("cast") || name.equals("try_cast");
    if (casts || name.equals("extract") || Functions.names().contains(name)) {
      if (distinct || filter != null) {
        throw new ExpressionException(name + " is no aggregate, so it takes no DISTINCT or FILTER");
      } else if (casts) {
        return cast(arguments, name.equals("try_cast"));
      }
      return name.equals("extract")
          ? extract(arguments)
          : Functions.call(name, compileAll(arguments), zone);
    }
    Aggregates outer = aggregates;
    if (outer == null || !outer.names().contains(name)) {
      throw unknownFunction(name);
    }

    aggregates = null;
    boolean star = arguments.size() == 1 && arguments.get(0) instanceof AllColumns;
    var call =
        new Aggregates.Call(
            name,
            distinct,
            star ? List.of() : compileAll(arguments),
            filter == null ? null : compile(filter).requireCondition());
    aggregates = outer;
    Aggregates.Result result = outer.add(call);
    return Expression.aggregate(call.toString(), result.index(), result.type());
  }

  private Expression cast(List<?> arguments, boolean lenient) {
    Token type = arguments.size() == 2 ? tokenOf(arguments.get(1), Token.Type.TYPE) : null;
    if (type == null) {
      throw new ExpressionException("a cast needs a value and a type; " + Casts.USAGE);
    }
    return Casts.cast(compile(arguments.get(0)), type.text(), lenient, zone);
  }

  private Expression extract(List<?> arguments) {
    String part =
        arguments.size() == 2 && arguments.get(0) instanceof Column word
            ? syntax.token(word.getColumnName()).text().toLowerCase(Locale.ROOT)
            : "";
    if (!TimeFunctions.PARTS.containsKey(part)) {
      throw new ExpressionException(
          "write extract(hour FROM time), where the part is one of "
              + String.join(", ", new TreeSet<>(TimeFunctions.PARTS.keySet())));
    }
    return Functions.call(part, List.of(compile(arguments.get(1))), zone);
  }

  private ExpressionException unknownFunction(String name) {
    Set<String> known = new TreeSet<>(Functions.names());
    if (aggregates != null) {
      known.addAll(aggregates.names());
    }
    String other = OTHER_NAMES.getOrDefault(name, name);
    String where =
        aggregates != null ? "" : "; aggregates such as sum belong in compute, and do not nest";
    String fix =
        Spelling.nearest(other, known)
            .map(meant -> "did you mean \"" + meant + "\"?")
            .orElse("the functions are " + String.join(", ", known) + where);
    return new ExpressionException("unknown function \"%s\"; %s".formatted(name, fix));
  }
}
