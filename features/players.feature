Feature: Several players
  Everybody plays on one clock. Onlookers are those within three cells, and characters start at 41, 33.

  Background:
    Given I use the "minimal" database
    And I add these characters:
      | name | HP |
      | Ann  | 1  |
      | Bob  | 20 |

  Scenario: Bob sees Ann drink, and only Ann is healed
    Given the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Ann" types "drink balm"
    Then "Bob" sees "Ann_name drinks a bottle of balm." on turn "1"
    And after "1" turn "Ann" has a current HP of "16"
    And after "1" turn "Bob" has a current HP of "20"

  Scenario: Bob sees how Ann is doing
    Given the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Ann" waits "2" turns
    And "Bob" types "look"
    Then "Bob" sees "Ann_name is here: HP 2/30"

  Scenario Outline: Only onlookers notice what <drink> does
    Given the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Ann" types "drink <drink>"
    Then "Bob" sees "Ann_name burps." on turn "1"
    And "Ann" never sees "burps"

    Examples:
      | drink |
      | ale   |
      | beer  |

  Scenario: Speech carries three cells
    Given I add these characters:
      | name | x  |
      | Near | 44 |
      | Far  | 45 |
    And the server is started
    When "Near" logs on
    And "Near" enters the game
    And "Far" logs on
    And "Far" enters the game
    And "Ann" logs on
    And "Ann" enters the game
    And "Ann" types "say hello"
    And "Ann" waits "1" turn
    Then "Near" sees "Ann_name says: hello"
    And "Far" never sees "hello"

  Scenario: Each player's turns count from their own entry
    Bob comes one turn after Ann, so his third round is one turn after hers.

    Given the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Ann" waits "1" turn
    And "Bob" logs on
    And "Bob" enters the game
    Then "Ann" has this timeline:
      | turn | HP |
      | 1    | 1  |
      | 2    | 2  |
      | 3    | 2  |
    And "Bob" has this timeline:
      | turn | HP |
      | 1    | 20 |
      | 2    | 21 |

  Scenario: Bob hides in the shadows, even after the effect's time is up
    Given I give the character a hide in shadows effect of "1" for "1" turn
    And the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Ann" waits "2" turns
    And "Ann" types "look"
    Then "Ann" does not see "Bob_name"
    When "Bob" types "look"
    Then "Bob" sees "Ann_name is here"
    And "Bob" never sees "worn off"

  Scenario: Bob is blind, so he hears Ann but does not see her drink
    Given I give the character a permanent blind effect of "1"
    And the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Ann" types "say cheers"
    And "Ann" types "drink wine"
    Then "Ann" sees "You drink a bottle of wine." on turn "1"
    And "Bob" sees "Ann_name says: cheers" on turn "1"
    And "Bob" never sees "drinks"

  Scenario: Ann sees Bob die
    Given I give the character a venom effect of "20" for "2" turns
    And the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    Then within "1" turn "Ann" sees "Bob_name falls dead."

  Scenario: Ann plays on when Bob's connection drops
    Given the server is started
    When "Ann" logs on
    And "Ann" enters the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Bob" drops the connection
    And "Ann" types "look"
    Then "Ann" does not see "Bob_name"
    And after "2" turns "Ann" has a current HP of "2"

  Scenario: Players talk in the conference room
    Given the server is started
    When "Ann" logs on
    And "Ann" chooses "Enter Conference Room"
    And "Bob" logs on
    And "Bob" chooses "Enter Conference Room"
    Then "Bob" sees "Also present: Ann_name."
    When "Bob" types "Ready?"
    Then "Ann" sees "Bob_name: Ready?"
