Feature: Fighting

  Background:
    Given I add player and character "Ann"
    And the character is in "East half of a plaza"

  Scenario: A sword kills a bear, which leaves meat and experience
    Given the character carries "keen sword"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And the admin types "teleport (7, 3, townsburg)"
    And the admin types "spawn angry_bear"
    And I type "wield sword"
    And I type "attack bear"
    Then I see "You deal 60 damage to a large angry bear."
    And within "10" seconds I see "You gain 10 experience."
    When I type "look"
    Then I see "raw meat"
    And the character's saved exp is "10"

  # A trait grows by the date, so also while other scenarios play.
  @own-server
  Scenario: Health comes back by a point in ten seconds
    Given I set the character's HP to "10"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "100" seconds I have a current HP of "20"
